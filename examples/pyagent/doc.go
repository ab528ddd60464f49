// Package pyagent tests agent.py, a Python agent on pydantic-ai that imports
// nothing of Wind Tunnel, through the command runtime. The tests skip unless
// python3 has the packages in requirements.txt.
package pyagent
