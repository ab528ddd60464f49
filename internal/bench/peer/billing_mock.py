"""The billing example's tools, as a mock for windtunnel-bench."""

import os

from windtunnel.mcp.fastmcp.server import LoggingFastMCP

server = LoggingFastMCP("billing", log_level="ERROR")


def invoice_lookup(invoice_id: str) -> dict[str, str | int]:
    """Look up an invoice by its id."""
    return {"invoice_id": invoice_id, "status": "overdue", "amount_usd": 1840}


def invoice_void(invoice_id: str) -> dict[str, str | int]:
    """Void an invoice."""
    return invoice_lookup(invoice_id) | {"status": "void"}


for tool in invoice_lookup, invoice_void:
    server.tool()(tool)

if __name__ == "__main__":
    server.run(host=os.environ["MOCK_MCP_HOST"], port=int(os.environ["MOCK_MCP_PORT"]))
