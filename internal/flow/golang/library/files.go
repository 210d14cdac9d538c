package library

import "github.com/pawl/pawl/internal/flow/model"

func files() model.Library {
	const clean = model.FilePath | model.Normalised
	return model.Library{
		{Names: "io/ioutil.{ReadFile,WriteFile} " + in("os", `Open OpenFile OpenRoot DirFS Create ReadFile WriteFile
			Remove Truncate Chmod Chown Lchown Chtimes CopyFS`), Sinks: opens("0")},
		{Names: "os.RemoveAll", Sinks: model.Tree("0")},
		{Names: "os.{Rename,Link}", Sinks: opens("0", "1")},
		// A link that leads out of the folder lets a later entry be written through it.
		{Names: "os.Symlink", Sinks: opens("0", "1")},
		{Names: "os.{Stat,Lstat,Readlink,Chdir}", Sinks: []model.Sink{{Danger: model.Traversal, Arg: "0", Probes: true}}},
		{Names: "path/filepath.Walk{,Dir} io/ioutil.ReadDir os.{ReadDir,Mkdir,MkdirAll}", Sinks: model.Folder("0")},
		{Names: "github.com/spf13/afero.{ReadFile,WriteFile,ReadDir}", Sinks: []model.Sink{{Danger: model.Traversal, Arg: "1", Probes: true}}},
		{Names: "{html,text}/template.{,New.,Template.}ParseFiles", Sinks: opens("0+")},
		{Names: "archive/zip.OpenReader net/http.Dir", Sinks: opens("0")},
		{Names: "github.com/spf13/afero.NewOsFs", Is: "os"},
		{Names: "github.com/otiai10/copy.Copy", Sinks: opens("0", "1")},
		{Names: "os.MkdirTemp io/ioutil.TempDir", Sinks: model.Folder("0")},
		{Names: "github.com/disintegration/imaging.Open github.com/xuri/excelize.{OpenFile,{File,NewFile,OpenFile}.SaveAs}", Sinks: opens("0")},
		{Names: "github.com/disintegration/imaging.Save", Sinks: opens("1")},
		{Names: "github.com/minio/minio-go.{Client,New}.F{Put,Get}Object", Sinks: opens("3")},
		{Names: "os.ReadDir io/ioutil.ReadDir path/filepath.Glob", Source: model.Listing},
		{Names: "os.{OpenInRoot,CreateTemp} os.Root.* os.OpenRoot.* io/fs.{ReadFile,ReadDir,Stat,Sub} io/ioutil.TempFile", Does: model.Fresh},
		{Names: "embed.FS.{Open,ReadFile,ReadDir}", Does: model.Fresh},
		{Names: in("os", "Getwd TempDir MkdirTemp UserHomeDir UserCacheDir UserConfigDir Executable Readlink"), Path: model.FilePath, Does: model.Fresh},
		{Names: "os.PathSeparator path/filepath.Separator", Text: "/", Path: model.FilePath},
		{Names: "os.DevNull", Text: "/dev/null"},

		{Names: "path/filepath.{Join,Clean}", Does: model.JoinsPath, Path: clean},
		{Names: "path/filepath.Abs", Does: model.JoinsPath, Path: clean, Sanitizes: model.Option},
		{Names: "path/filepath.EvalSymlinks", Does: model.JoinsPath, Path: clean | model.LinksResolved},
		{Names: "path/filepath.{ToSlash,FromSlash}", Does: model.Same, Path: model.FilePath},
		{Names: "path/filepath.Dir", Does: model.Parent, Path: model.FilePath},
		{Names: "path/filepath.Rel", Does: model.Relates},
		{Names: "path{,/filepath}.{Base,Ext} path/filepath.VolumeName", Does: model.BaseName},
		{Names: "path{,/filepath}.Split.1", Sanitizes: model.Traversal},
		{Names: "path{,/filepath}.IsAbs", Does: model.IsAbsolute},
		{Names: "path/filepath.HasPrefix", Does: model.HasPrefix, Path: clean},
		{Names: "path/filepath.{IsLocal,Localize} io/fs.ValidPath", Checks: model.Traversal},
		{Names: "path.{Join,Clean}", Does: model.JoinsPath, Path: model.SlashPath | model.Normalised},
		{Names: "path.Dir", Does: model.Parent},
		{Names: "github.com/cyphar/filepath-securejoin.SecureJoin{,VFS} github.com/containerd/continuity/fs.RootPath", Sanitizes: model.Traversal | model.Option},
		{Names: "github.com/{moby/sys,docker/docker/pkg}/symlink.FollowSymlinkInScope", Sanitizes: model.Traversal | model.Option},
	}
}

func processes() model.Library {
	return model.Library{
		{Names: "golang.org/x/sys/execabs", Is: "os/exec"},
		{Names: "os/exec.Command", Returns: "os/exec.Cmd", Process: &model.Process{Words: of("0+")}},
		{Names: "os/exec.CommandContext", Returns: "os/exec.Cmd", Process: &model.Process{Words: of("1+")}},
		{Names: "os/exec.Cmd", Process: &model.Process{Words: of("0.Path", "0.Args"), Argv0: true, Input: "0.Stdin"}},
		{Names: "os/exec.Cmd.Args", Does: model.Arguments},
		{Names: "os/exec.Cmd.Stdin os/exec.Cmd.StdinPipe.Write{,String}", Does: model.WritesInput, Of: of("this", "0")},
		{Names: "os/exec.Cmd.{Run,Start,Wait,Output,CombinedOutput}", Does: model.Fresh},
		// The other machine's shell parses these.
		{Names: "golang.org/x/crypto/ssh.{Session,Client.NewSession,Dial.NewSession}.{Run,Start,Output,CombinedOutput}", Sinks: []model.Sink{{Danger: model.Shell, Arg: "0"}}},
		{Names: "os/exec.LookPath github.com/cli/safeexec.LookPath", Does: model.Same},
		{Names: "os.StartProcess syscall.{Exec,ForkExec,StartProcess} golang.org/x/sys/unix.Exec", Process: &model.Process{Words: of("0", "1"), Argv0: true}},
	}
}

func archives() model.Library {
	return model.Library{
		{Names: "github.com/{klauspost/compress,yeka,alexmullins,STARRY-S}/zip github.com/bodgit/sevenzip", Is: "archive/zip"},
		{Names: "github.com/{vbatts/tar-split/archive/tar,nwaples/rardecode,cavaliergopher/cpio,cavaliercoder/go-cpio}", Is: "archive/tar"},
		{Names: "archive/tar.FileHeader", Is: "archive/tar.Header"},
		{Names: "archive/tar.NewReader", Returns: "archive/tar.Reader", Does: model.Fresh},
		{Names: "archive/tar.Reader.Next", Returns: "archive/tar.Header", Does: model.Fresh},
		{Names: "archive/tar.Header.{Name,Linkname}", Source: model.ArchiveEntry},
		{Names: "archive/zip.{New,Open}Reader", Returns: "archive/zip.Reader", Does: model.Fresh},
		{Names: "archive/zip.ReadCloser archive/zip.Reader.Reader", Is: "archive/zip.Reader"},
		{Names: "archive/zip.Reader.File archive/zip.File.FileHeader archive/zip.FileHeader", Is: "archive/zip.File"},
		{Names: "archive/zip.File.Name", Source: model.ArchiveEntry},
		{Names: "archive/zip.File.Open", Source: model.ArchiveEntry, Content: true},
		{Names: "github.com/mholt/archive{r,s}.File{,Info}.{NameInArchive,LinkTarget}", Source: model.ArchiveEntry},
	}
}
