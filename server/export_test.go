package server

// A ServedRoute is a row of the table that the server's mux is made from.
type ServedRoute struct {
	Pattern string
	Public  bool
}

func (s *Server) Table() (table []ServedRoute) {
	for _, rt := range s.table {
		table = append(table, ServedRoute{rt.pattern, rt.scope == Public})
	}
	return table
}
