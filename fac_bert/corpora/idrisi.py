"""IDRISI's English events: HumAID's posts, of its seven most informative classes."""

LABEL_COLUMN = "humAID_class"
FILE_NAMES = ("train.jsonl", "dev.jsonl", "test_unlabeled.jsonl")  # All three have the classes.
# The SHA-256 of each of those files.
TRAINING_EVENTS = {
    "ecuador_earthquake_2016": (
        "e4b04ce22a7c07f1d64f6dce7455615dfcaaba6406e0cdad572c0f09cc1b87e5",
        "bb5645e300f63545323b447f1f85c651b3578a44c92e82e860f5b32e16d587b2",
        "0237a466129983d5257009198bf63cc8b5bc899c6c0383a6b16b81089417c3d1",
    ),
    "italy_earthquake_aug_2016": (
        "b855e710e073d94964625cbc7e86e74691b9760885148cdf994680cd5881fcf5",
        "4c167f83ad874dbfb02b389f7499c9e129627ff4e87b46987ca6acc8b021bbf7",
        "e802a5e6a44b4a0ff8e4bbdbb383f19183d66efeac5a4f4e73edb24d8cd521e6",
    ),
    "maryland_floods_2018": (
        "15318ed40e10029cec2a28d783d185bb52203b155d2cffa9a34ff7861174559f",
        "70d1232b6516e87e9a03e5d25a226b8b45cd91ecafe39ff585ad4e1758f3281e",
        "bcc82577498ca8d6480919a26540da4eb8218f97d9ba663047e0b2e357a92e78",
    ),
    "midwestern_us_floods_2019": (
        "4fe8943aaae9309fa2ede01b2a81ab138af2d3c5e5ad222aae60705dbda1dfab",
        "c52f869337562a0be93a7a7f96645116fa6ef8e3f072b4e2807549079eb8ba5c",
        "a14545009d702ac88c94f7abf305d2736d5c56e9021285697a1965a1c021b68b",
    ),
    "puebla_mexico_earthquake_2017": (
        "d09f5d64befe65436b57222f2d41023dd42bda13b9217efa2c8921ed57a7f39b",
        "cb56085cb9effd6e81f21eb6d652c3232db16bec20fcd124117b154b11d73a7b",
        "eba0cd365299e343f9245653b56e4d7add8afbf5fdbb0f55390aaa045a28f9ce",
    ),
    "srilanka_floods_2017": (
        "7a2efdb3134d524ef58ddacd7804d5493cb10fdcecfdf24169e71c296c70bb0f",
        "0020ac5b0c779f7c488b3f7bb8c39ee97572494d987d392b303c7e23cac972f2",
        "f9ecb4988aac7394a8c14b1b75aceb60b44ef1aae1981b1b1824773f87846dcd",
    ),
}
# The general model's settings are chosen on these, so it never learns from them.
VALIDATION_EVENTS = ("greece_wildfires_2018", "hurricane_matthew_2016", "pakistan_earthquake_2019")


def files_of(event: str) -> list[str]:
    return [f"{event}/{name}" for name in FILE_NAMES]
