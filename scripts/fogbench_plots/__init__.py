"""Draws what fogbench has computed. No statistic is worked out here."""
