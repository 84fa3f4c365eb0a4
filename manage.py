#!/usr/bin/env python3
from verbetacao.cli import main

if __name__ == "__main__":
    main()
