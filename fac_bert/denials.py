"""English words that reverse a claim. A model's config keeps its own copy of both lists."""

_AUXILIARIES = "ai are ca could did do does had has have is must need should was were wo would"
_NOT = ["not", *(f"{verb}{ending}" for verb in _AUXILIARIES.split() for ending in ("n't", "nt"))]


def _listed(text: str) -> list[str]:
    return [" ".join(entry.split()) for entry in text.split(",")]


# These reach as far as their own sentence.
NEGATIONS = _NOT + _listed(
    """no, never, none, nobody, noone, no-one, no one, nothing, nowhere, neither, nor, without,
    zero, cannot, nope, nah, no longer, no reports, no sign, no signs, far from, yet to, unharmed,
    unhurt, undamaged, unaffected, intact, lifted, cancelled, canceled, called off, no point,
    no way, uninjured, unscathed, untouched, spared, naw, noo, nooo"""
)

# These are about a claim, which may well be in another sentence.
REFUTATIONS = [
    f"{negation} {rest}"
    for negation in ("not", "isn't", "isnt", "wasn't", "wasnt", "aren't", "arent", "ain't", "aint")
    for rest in _listed("true, real, accurate, correct, the case")
] + _listed(
    """false, falsely, false alarm, fake, faked, fake news, untrue, hoax, hoaxes, rumour, rumours,
    rumor, rumors, myth, lie, lies, lying, bogus, baseless, unfounded, groundless, fabricated,
    fabrication, invented, made up, made-up, misinformation, disinformation, misinfo, incorrect,
    incorrectly, inaccurate, wrong, wrongly, mistake, mistaken, mistakenly, erroneous, erroneously,
    error, in error, debunk, debunks, debunked, debunking, deny, denies, denied, denying, denial,
    refute, refutes, refuted, dismiss, dismisses, dismissed, reject, rejects, rejected, dispute,
    disputes, disputed, retract, retracts, retracted, retracting, retraction, withdraw, withdraws,
    withdrawn, withdrew, withdrawing, rescinded, disproved, disproven, quashed, rule out, rules out,
    ruled out, contrary, nonsense, rubbish, bs, bullshit, doctored, photoshopped, staged, scam,
    prank, unconfirmed, unverified, unsubstantiated, misleading, misreported, correction, disregard,
    ignore, no truth, no evidence, no basis, no such, never happened, not happen, didn't happen,
    not happened, not believe, don't believe, dont believe, falsehood, falsehoods, fiction, lied,
    myths, fakes, phony, forged, forgery, hearsay, gossip, rumored, rumoured, clickbait, satire,
    propaganda, exaggerated, overblown, premature, garbage, is cap, that's cap, thats cap, all cap,
    ai-generated, ai generated, deepfake, manipulated, miscaptioned, old photo, old video,
    old footage, old pic, out of context, unrelated, contradicts, contradicted, contradicting,
    refuting, dismissing, rejecting, disputing, rebuts, rebutted, disproves, quashes, dispels,
    dispelled, scotches, shoots down, shot down, knocks down, walks back, walked back, take back,
    taking back, take that back, takes back, corrected, correcting, misspoke, misidentified,
    a drill, no such thing, without foundation, without basis, didnt happen"""
)
# Saying that all is well denies a harm too. "Safe" alone is mostly a wish: "stay safe".
REFUTATIONS += [
    f"{verb} {state}"
    for verb in ("is", "are", "it's", "all", "remains", "remain")
    for state in ("fine", "safe", "standing")
] + _listed("still standing, safe and well, safe and sound, alive and well, accounted for")
