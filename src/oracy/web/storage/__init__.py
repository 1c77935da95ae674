"""The server's data folder, and what is read from it. Nothing here knows of HTTP."""
