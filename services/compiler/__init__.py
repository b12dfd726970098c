"""The compiler's process. Its logic is in shared/home/compilation."""
