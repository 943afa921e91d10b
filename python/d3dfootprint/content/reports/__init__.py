"""What the commands compute: sizes, totals and verdicts. Nothing here prints."""
