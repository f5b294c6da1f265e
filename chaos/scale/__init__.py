"""A site on Redis Cluster, RabbitMQ, PgBouncer and a replica, all on loopback."""
