"""Side effects as rows: written with the change, kept until they have happened."""
