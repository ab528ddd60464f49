"""A server on the official MCP SDK whose tool asks the user before it acts."""

from mcp.server.mcpserver import Context, MCPServer
from pydantic import BaseModel

server = MCPServer("depot")


class Consent(BaseModel):
    proceed: bool


@server.tool()
async def parcel_track(id: int, ctx: Context) -> str:
    """Find a parcel."""
    consent = await ctx.elicit("May I look the parcel up?", Consent)
    return f"parcel {id} is delayed" if consent.action == "accept" else "declined"


server.run()
