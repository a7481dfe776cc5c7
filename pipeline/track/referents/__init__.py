"""Which of its document's names each description or pronoun stands for, if any."""
