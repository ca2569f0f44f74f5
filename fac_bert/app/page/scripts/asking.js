"use strict";
// Asking the desk. Every failure becomes one sentence.
/* exported ask, fetchOrRefuse, trying */

const UNREACHABLE = "The desk can't be reached, so this may not have been saved. What you typed is still here.";

class Refusal extends Error {
  /**
   * @param {string} words
   * @param {number} status 0 if there was no answer.
   * @param {any} [body]
   */
  constructor(words, status, body) {
    super(words);
    this.status = status;
    this.body = body;
  }
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function fetchOrRefuse(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Refusal(UNREACHABLE, 0);
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  const other = response.status === 413 ? "It is larger than the desk takes." : `The desk answered ${response.status}.`;
  throw new Refusal(body.detail ?? other, response.status, body);
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @param {number} [patience] In milliseconds.
 * @returns {Promise<any>}
 */
async function ask(method, path, body, patience) {
  const content = body instanceof File ? { body }
    : body && { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const signal = patience ? AbortSignal.timeout(patience) : null;
  return (await fetchOrRefuse(path, { method, signal, ...content })).json().catch(() => {
    throw new Refusal(UNREACHABLE, 0);
  });
}

/**
 * Runs it once at a time, and says in `problem` why it failed.
 * @param {Element} busy
 * @param {?Element} problem
 * @param {() => Promise<unknown>} work
 */
async function trying(busy, problem, work) {
  if (busy.ariaBusy === "true") return;
  busy.ariaBusy = "true";
  problem?.replaceChildren();
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    problem?.replaceChildren(error.message);
  } finally {
    busy.ariaBusy = "false";
  }
}
