"""`python -m companion` is the `railbird` command."""

from companion.cli import main

main()
