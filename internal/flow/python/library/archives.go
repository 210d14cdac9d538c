package library

import "github.com/pawl/pawl/internal/flow/model"

// FilteringTarfile names the tarfile of Python 3.14 and later, whose default filter is safe.
const FilteringTarfile = "<tarfile>"

func tarfile(module string) model.Library {
	tar := module + ".TarFile"
	unfiltered := []model.Sink{{
		Danger: model.Traversal, Extracts: true, AnyArchive: true, Unless: "filter=|this.extraction_filter", Except: "fully_trusted",
	}}
	if module == FilteringTarfile {
		unfiltered = nil
	}
	return model.Library{
		// Iterating over an archive gives its entries, so it has their members too.
		{Names: module + ".TarInfo", Is: tar},
		{Names: module + ".{open,TarFile,TarFile.{open,gzopen,bz2open,xzopen}}", Returns: tar, Sinks: opens("0|name=")},
		{Names: tar + ".{getmembers,getmember,next,members}", Returns: tar},
		{Names: tar + ".{name,path,linkname,linkpath,getnames}", Source: model.ArchiveEntry},
		{Names: tar + ".extractall", Sinks: append(opens("0|path="), unfiltered...)},
		{Names: tar + ".extract", Sinks: append(opens("1|path="), unfiltered...)},
		{Names: tar + ".add", Sinks: opens("0|name=")},
		{Names: module + ".{TarFile.extractfile,data_filter,tar_filter}", Does: model.Fresh},
	}
}

func archives() model.Library {
	const zip = "zipfile.ZipFile"
	return model.Library{
		{Names: "?.getnames", Source: model.ArchiveEntry},
		{Names: "?.getmembers", Returns: "tarfile.TarFile"},
		{Names: "shutil.unpack_archive", Sinks: append(opens("0|filename=", "1|extract_dir="),
			model.Sink{Danger: model.Traversal, Arg: "0|filename=", Extracts: true, AnyArchive: true, Format: "2|format=", Unless: "filter=", Except: "fully_trusted"})},

		// zipfile confines the names of what it extracts, and makes no links.
		{Names: "rarfile.RarFile py7zr.SevenZipFile pyzipper.AESZipFile", Is: zip},
		{Names: "zipfile.ZipFile zipfile.ZipFile.write", Sinks: opens("0|file=|filename=")},
		{Names: "zipfile.ZipFile.extractall", Sinks: opens("0|path=")},
		{Names: "zipfile.ZipFile.extract", Sinks: opens("1|path=")},
		{Names: "zipfile.ZipFile.{open,read}", Source: model.ArchiveEntry, Content: true},
		{Names: "?.infolist zipfile.ZipFile.{infolist,getinfo,filelist}", Returns: "zipfile.ZipInfo"},
		{Names: "?.namelist zipfile.ZipFile.{namelist,getnames} zipfile.ZipInfo.{filename,orig_filename}", Source: model.ArchiveEntry},
	}
}
