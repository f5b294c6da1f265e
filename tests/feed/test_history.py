import random

from tests.support.people import join, number
from timelines.history import newest_by_authors


def test_the_query_agrees_with_a_sort_for_loud_and_silent_authors(site):
    chance = random.Random(1)
    people = [join(f"person_{index}") for index in range(12)]
    writers = chance.choices(people, weights=[40, 20, 5, 5, 2, 2, 1, 1, 1, 0, 0, 0], k=200)
    posts = {number(writer.post()): writer.id for writer in writers}
    for _ in range(300):
        authors = [person.id for person in chance.sample(people, chance.randint(1, 12))]
        after, before = sorted(chance.sample([0, *posts, 2**63 - 1], 2))
        count = chance.choice([1, 2, 5, 21, 500])
        wanted = [
            id_ for id_, author in posts.items() if author in authors and after < id_ < before
        ]
        found = newest_by_authors(authors, count, before=before, after=after)
        assert found == sorted(wanted, reverse=True)[:count]
