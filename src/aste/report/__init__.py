"""From triplets to an answer: topics, counts by review, and the HTML report."""
