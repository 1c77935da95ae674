"""The networks that predict what raters would give, and their inputs."""
