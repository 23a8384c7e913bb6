"""Document jobs: their queue, the processes that do them, and their routes."""
