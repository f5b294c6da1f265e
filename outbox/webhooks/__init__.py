"""Webhooks: a consumer that tells a team's other systems of the events they have chosen."""
