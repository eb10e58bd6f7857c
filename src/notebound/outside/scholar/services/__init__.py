"""The five catalogues, each behind `protocol.Service`."""
