"""The operator's switch over routing. Workers read it with each post, so it needs no restart."""

from graph.models import SharedState


def force_pull(is_forced: bool) -> None:
    SharedState.objects.update(pull_is_forced=is_forced)


def is_pull_forced() -> bool:
    return SharedState.objects.get().pull_is_forced
