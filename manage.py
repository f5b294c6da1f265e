#!/usr/bin/env python
from feedsite.cli import main

if __name__ == "__main__":
    main()
