"""Document jobs. A route stores a job and queues its task, and a runner does the task in a child process."""
