"""The D2E2S network, one file for each part of the paper. `aste.contract` names the shapes."""
