"""What the commands work out from a stream of parts. Nothing here prints."""
