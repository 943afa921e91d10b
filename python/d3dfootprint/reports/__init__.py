"""What `report`, `diff`, `export` and `measured` work out and say. Nothing here prints."""
