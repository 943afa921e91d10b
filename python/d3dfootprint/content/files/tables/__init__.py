"""Table files. A reader turns one into `Cells`, and `convert` turns those into `Rows`."""
