package library

import "github.com/pawl/pawl/internal/flow/model"

// databases return stored records, which carry no taint from the key by which they were found.
func databases() model.Library {
	return model.Library{
		{Names: "?.{query,filter,filter_by,exclude,where,execute,exec,executemany,scalar,scalars,fetchone,fetchall,fetchrow,fetchval}", Does: model.Fresh},
		{Names: "?.{get_or_404,first_or_404,get_or_none,get_by_id,get_or_create,update_or_create,find_one,find_unique,find_first,hget,hgetall}", Does: model.Fresh},
		{Names: "django.shortcuts.{get_object_or_404,get_list_or_404} {sqlalchemy,sqlmodel}.select", Does: model.Fresh},
		{Names: "gridfs.{GridFS,GridFSBucket} celery.result.AsyncResult ?.AsyncResult", Does: model.Fresh},
	}
}
