"""The support vector machines that the learners are built from."""
