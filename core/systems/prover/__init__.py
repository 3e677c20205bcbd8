"""PRover (Saha et al., 2020): answers about English facts and rules, with proof graphs."""
