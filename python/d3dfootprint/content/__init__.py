"""The gate: `files` reads content, `reports` sizes and checks it, and `views` words the results."""
