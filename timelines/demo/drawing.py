"""Draws the demo's pictures and avatars. The same seed gives the same drawing."""

import math
from collections.abc import Callable, Iterator
from random import Random

WIDTH, HEIGHT = 320, 180

Shapes = Iterator[str]


def draw(scene: str, seed: int) -> str:
    box = "0 0 2 2" if scene == "avatar" else f"0 0 {WIDTH} {HEIGHT}"
    shapes = "".join(SCENES[scene](Random(f"{scene} {seed}")))
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}">{shapes}</svg>'


def _colour(hue: float, saturation: float, lightness: float) -> str:
    return f"hsl({hue % 360:.0f} {saturation:.0f}% {lightness:.0f}%)"


def _box(x: float, y: float, width: float, height: float, fill: str) -> str:
    return f'<path d="M{x:.1f} {y:.1f}h{width:.1f}v{height:.1f}H{x:.1f}z" fill="{fill}"/>'


def _disc(x: float, y: float, radius: float, fill: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{fill}"/>'


def _sky(top: str, horizon: str) -> str:
    stops = f'<stop stop-color="{top}"/><stop offset=".7" stop-color="{horizon}"/>'
    gradient = f'<linearGradient id="sky" x2="0" y2="1">{stops}</linearGradient>'
    return gradient + _box(0, 0, WIDTH, HEIGHT, "url(#sky)")


def _ridge(chance: Random, level: float, relief: float, fill: str, rapidity: float = 1) -> str:
    waves = [
        (chance.uniform(0.01, 0.02) * rapidity * n, chance.uniform(0, 7), n) for n in (1, 2, 5)
    ]
    points = " ".join(
        f"{x},{level + relief * sum(math.sin(x * rate + at) / n for rate, at, n in waves):.1f}"
        for x in range(0, WIDTH + 1, 4)
    )
    return f'<polygon points="0,{HEIGHT} {points} {WIDTH},{HEIGHT}" fill="{fill}"/>'


def _hills(chance: Random) -> Shapes:
    hue = chance.choice([150, 185, 215, 265, 330])
    yield _sky(_colour(hue + 30, 60, 72), _colour(chance.uniform(15, 50), 95, 82))
    yield _disc(chance.uniform(50, 270), chance.uniform(45, 70), 17, "#fff8e1")
    for layer in range(5):
        yield _ridge(chance, 85 + 19 * layer, 12, _colour(hue, 28 + 3 * layer, 66 - 12 * layer))


def _night(chance: Random) -> Shapes:
    hue = chance.uniform(215, 265)
    yield _sky(_colour(hue, 60, 10), _colour(hue + chance.uniform(-40, 40), 45, 36))
    for _ in range(170):
        yield _disc(
            chance.uniform(0, WIDTH), chance.uniform(0, 140), chance.random() ** 4 + 0.2, "#fff"
        )
    yield _disc(chance.uniform(40, 280), chance.uniform(30, 55), 11, "#fdf3d0")
    yield _ridge(chance, 135, 9, _colour(hue, 40, 16))
    yield _ridge(chance, 158, 7, _colour(hue, 40, 8))


def _sea(chance: Random) -> Shapes:
    hue, boat = chance.uniform(180, 215), chance.uniform(50, 260)
    yield _sky(_colour(hue + 10, 70, 70), _colour(chance.uniform(10, 45), 95, 86))
    yield _disc(chance.uniform(50, 270), 88, 22, "#fff6da")
    yield _box(0, 98, WIDTH, HEIGHT, _colour(hue, 50, 62))
    yield f'<path d="M{boat:.0f} 72v27h-15zm2 6v21h11zm-18 23h31l-5 5h-21z" fill="#fff"/>'
    for layer in range(4):
        yield _ridge(chance, 112 + 17 * layer, 1 + layer, _colour(hue, 55, 54 - 8 * layer), 3)


def _city(chance: Random) -> Shapes:
    hue = chance.uniform(225, 290)
    yield _sky(_colour(hue, 50, 28), _colour(chance.uniform(5, 35), 90, 70))
    for lightness, tallest in ((38, 125), (15, 100)):
        x = 0
        while x < WIDTH:
            width, top = chance.randrange(18, 42, 6), HEIGHT - chance.randrange(40, tallest)
            yield _box(x, top, width + 1, HEIGHT, _colour(hue, 30, lightness))
            for left in range(x + 4, x + width - 3, 6):
                for y in range(top + 6, HEIGHT, 9):
                    if lightness < 30 and chance.random() < 0.35:
                        yield _box(left, y, 3, 4, "#ffd98a")
            x += width


def _flowers(chance: Random) -> Shapes:
    yield _sky(_colour(200, 75, 78), _colour(60, 70, 90))
    yield _ridge(chance, 88, 7, _colour(110, 32, 62))
    yield _ridge(chance, 110, 5, _colour(105, 38, 45))
    hues = chance.sample([0, 25, 48, 215, 280, 325], 3)
    for y in sorted(chance.uniform(95, 178) for _ in range(120)):
        x, size, petal = (
            chance.uniform(0, WIDTH),
            (y - 80) / 26,
            _colour(chance.choice(hues), 85, 68),
        )
        yield _box(x - 0.4, y, 0.8, size * 7, _colour(115, 45, 28))
        for turn in range(5):
            angle = turn * math.tau / 5 + x
            yield _disc(x + size * math.cos(angle), y + size * math.sin(angle), size * 0.75, petal)
        yield _disc(x, y, size * 0.6, "#fff1b8")


def _books(chance: Random) -> Shapes:
    yield _box(0, 0, WIDTH, HEIGHT, "#3a281e")
    for shelf in (55, 115, 175):
        x, hue = 3.0, chance.uniform(0, 360)
        while x < WIDTH:
            width, height = chance.uniform(6, 14), chance.uniform(34, 50)
            cover = _colour(hue + x / 2, chance.uniform(35, 60), chance.uniform(38, 66))
            yield _box(x, shelf - height, width, height, cover)
            yield _box(x + 1.5, shelf - height + 7, width - 3, chance.uniform(1, 7), "#fff9")
            x += width + 0.8
        yield _box(0, shelf, WIDTH, 5, "#a9784e")


def _patchwork(chance: Random, across: int, down: int, size: float) -> Shapes:
    hue = chance.uniform(0, 360)
    palette = [
        _colour(hue, 40, 30),
        _colour(hue + 15, 42, 55),
        _colour(hue + 50, 55, 76),
        "#fbf3e4",
    ]
    for x in range(across):
        for y in range(down):
            ground, figure = chance.sample(palette, 2)
            outline = chance.choice(
                ["M0 0h1A1 1 0 0 1 0 1z", "M0 0h1L0 1z", "M0 0a.5 .5 0 0 0 1 0z"]
            )
            place = f"scale({size}) translate({x} {y}) rotate({chance.randrange(4) * 90} .5 .5)"
            yield _box(x * size, y * size, size * 1.1, size * 1.1, ground)
            yield f'<path d="{outline}" fill="{figure}" transform="{place}"/>'


SCENES: dict[str, Callable[[Random], Shapes]] = {
    "hills": _hills,
    "night": _night,
    "sea": _sea,
    "city": _city,
    "flowers": _flowers,
    "books": _books,
    "tiles": lambda chance: _patchwork(chance, 9, 5, 36),
    "avatar": lambda chance: _patchwork(chance, 2, 2, 1),
}
