// The MCP client's declarations name this type of the DOM, which Node's own do not make global.
type HeadersInit = ConstructorParameters<typeof Headers>[0];
