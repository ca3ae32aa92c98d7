"""The server, its visitors, their links, and the queues that their work waits in."""
