"""Where the demo's pictures are said to be. The pages turn these into paths of the site itself."""

# Media addresses must be https, and the demo is not. This host can never exist.
PICTURE_HOST = "demo.invalid"


def picture_url(scene: str, seed: int) -> str:
    return f"https://{PICTURE_HOST}/demo/pictures/{scene}/{seed}.svg"
