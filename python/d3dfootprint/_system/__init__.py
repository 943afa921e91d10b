"""What the machine offers this process: cores, free memory and pyarrow."""
