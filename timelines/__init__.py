"""Home feeds: delivering posts to them and reading them. Also what spans all apps."""
