package library

import "github.com/pawl/pawl/internal/flow/model"

// databases return stored rows, which carry no taint from the query that found them.
func databases() model.Library {
	return model.Library{
		{Names: "better-sqlite3 sqlite sqlite3.{verbose,open,Database,DatabaseSync}", Is: "sqlite3"},
		{Names: "sqlite3.{prepare,query}", Returns: "sqlite3", Does: model.Fresh},
		{Names: "sqlite3.{all,get,each,iterate}", Does: model.Fresh},
		{Names: "pg.{Pool,Client,PoolClient} pg.{createPool,createConnection,Connection,PoolConnection} mysql mysql2 mariadb", Is: "pg"},
		{Names: "pg.{connect,getConnection,promise}", Returns: "pg", Does: model.Fresh},
		{Names: "pg.{query,execute}", Does: model.Fresh},
	}
}
