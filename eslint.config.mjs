import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

const SCRIPTS = "fac_bert/report/page/scripts";
// These are older than the checks, and start with a line that exempts them from the type check too.
// Take a script off the list when it is rewritten. Never add one.
const EXEMPT = ["data", "filters", "handover", "line", "list", "timeline"];

export default defineConfig(globalIgnores(EXEMPT.map((name) => `${SCRIPTS}/${name}.js`)), {
  files: ["fac_bert/*/page/scripts/**/*.js"],
  extends: [js.configs.recommended],
  languageOptions: {
    // The page joins them into one script, which data.js makes strict.
    sourceType: "script",
    parserOptions: { ecmaFeatures: { impliedStrict: true } },
    globals: globals.browser,
  },
  linterOptions: { reportUnusedDisableDirectives: "error" },
  rules: {
    eqeqeq: "error",
    "no-var": "error",
    "prefer-const": "error",
    "no-warning-comments": ["error", { terms: ["@ts-nocheck", "@ts-ignore"], location: "anywhere" }],
    "no-restricted-properties": [
      "error",
      ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => (
        { property, message: "A post must only ever become a text node: use element()." }
      )),
    ],
  },
});
