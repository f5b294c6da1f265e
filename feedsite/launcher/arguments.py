"""Command-line options that the serving commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable

DEFAULT_PORT = 8000


def number_up_to(highest: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= highest):
            raise ArgumentTypeError(f"must be a whole number from 1 to {highest}, not {text!r}")
        return int(text)

    return parse


def add_port_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=number_up_to(65535),
        default=DEFAULT_PORT,
        help="The port to listen on (default: %(default)s).",
    )
