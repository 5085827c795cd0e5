"""What each stage of ../stages.py does. A function's first argument is the folder to fill."""
