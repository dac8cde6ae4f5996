"""Proofs that take too long for one sitting or one machine. See docs/long-proofs.md."""
