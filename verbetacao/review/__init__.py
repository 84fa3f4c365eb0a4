"""The queues, the editor's screen and the dashboard."""
