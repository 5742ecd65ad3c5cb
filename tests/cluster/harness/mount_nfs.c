/* mount.nfs SERVER:PATH FOLDER [-o OPTIONS]: an NFSv3 client behind FUSE, for kernels that have none.
 *
 * Each request carries the calling process's user and groups, so the server decides who may do what.
 * Of the mount options only "ro" counts. Locks hold within one mount and never reach the server.
 */
#define FUSE_USE_VERSION 31
#define _FILE_OFFSET_BITS 64

#include <errno.h>
#include <fcntl.h>
#include <fuse3/fuse.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include <nfsc/libnfs.h>
#include <nfsc/libnfs-zdr.h>

enum { MAX_GROUPS = 16 /* all that AUTH_SYS carries */, TIMEOUT_MS = 120000, MOUNT_FAILED = 32 };

static struct nfs_context *connection;

static struct nfs_context *as_caller(void) {
  struct fuse_context *caller = fuse_get_context();
  gid_t groups[MAX_GROUPS];
  int count = fuse_getgroups(MAX_GROUPS, groups);
  if (count < 0) count = 0;
  if (count > MAX_GROUPS) count = MAX_GROUPS;
  nfs_set_auth(connection, libnfs_authunix_create("node", caller->uid, caller->gid, count, groups));
  return connection;
}

static struct nfsfh *handle(struct fuse_file_info *file) { return (struct nfsfh *)file->fh; }

static int on_getattr(const char *path, struct stat *out, struct fuse_file_info *file) {
  struct nfs_stat_64 found;
  int status = file && file->fh ? nfs_fstat64(as_caller(), handle(file), &found)
                                : nfs_lstat64(as_caller(), path, &found);
  if (status < 0) return status;
  *out = (struct stat){
      .st_ino = found.nfs_ino,
      .st_mode = found.nfs_mode,
      .st_nlink = found.nfs_nlink,
      .st_uid = found.nfs_uid,
      .st_gid = found.nfs_gid,
      .st_size = found.nfs_size,
      .st_blocks = found.nfs_blocks,
      .st_atim = {found.nfs_atime, found.nfs_atime_nsec},
      .st_mtim = {found.nfs_mtime, found.nfs_mtime_nsec},
      .st_ctim = {found.nfs_ctime, found.nfs_ctime_nsec},
  };
  return 0;
}

static int on_access(const char *path, int mode) { return nfs_access(as_caller(), path, mode); }

/* A refusal has to come when the folder is opened: TensorBoard retries a failed read for ever. */
static int on_opendir(const char *path, struct fuse_file_info *file) { return on_access(path, R_OK); }

static int on_readdir(const char *path, void *listing, fuse_fill_dir_t add, off_t offset,
                      struct fuse_file_info *file, enum fuse_readdir_flags flags) {
  struct nfsdir *folder;
  int status = nfs_opendir(as_caller(), path, &folder);
  if (status < 0) return status;
  for (struct nfsdirent *entry; (entry = nfs_readdir(connection, folder));)
    add(listing, entry->name, NULL, 0, 0);
  nfs_closedir(connection, folder);
  return 0;
}

static int on_open(const char *path, struct fuse_file_info *file) {
  return nfs_open(as_caller(), path, file->flags & (O_ACCMODE | O_TRUNC), (struct nfsfh **)&file->fh);
}

static int on_create(const char *path, mode_t mode, struct fuse_file_info *file) {
  int flags = file->flags & (O_ACCMODE | O_TRUNC | O_EXCL);
  return nfs_create(as_caller(), path, flags, mode & ALLPERMS, (struct nfsfh **)&file->fh);
}

static int on_read(const char *path, char *data, size_t size, off_t offset, struct fuse_file_info *file) {
  return nfs_pread(as_caller(), handle(file), offset, size, data);
}

static int on_write(const char *path, const char *data, size_t size, off_t offset,
                    struct fuse_file_info *file) {
  return nfs_pwrite(as_caller(), handle(file), offset, size, data);
}

static int on_fsync(const char *path, int data_only, struct fuse_file_info *file) {
  return nfs_fsync(as_caller(), handle(file));
}

static int on_release(const char *path, struct fuse_file_info *file) {
  return nfs_close(as_caller(), handle(file));
}

static int on_truncate(const char *path, off_t size, struct fuse_file_info *file) {
  return nfs_truncate(as_caller(), path, size);
}

static int on_rename(const char *from, const char *to, unsigned flags) {
  return flags ? -EINVAL : nfs_rename(as_caller(), from, to);
}

static int on_chmod(const char *path, mode_t mode, struct fuse_file_info *file) {
  return nfs_chmod(as_caller(), path, mode & ALLPERMS);
}

static int on_chown(const char *path, uid_t user, gid_t group, struct fuse_file_info *file) {
  return nfs_lchown(as_caller(), path, user, group);
}

static int on_utimens(const char *path, const struct timespec times[2], struct fuse_file_info *file) {
  if (times[1].tv_nsec == UTIME_OMIT) return 0;
  if (times[1].tv_nsec == UTIME_NOW) return nfs_lutimes(as_caller(), path, NULL);
  struct timeval modified = {times[1].tv_sec, times[1].tv_nsec / 1000};
  return nfs_lutimes(as_caller(), path, (struct timeval[]){modified, modified});
}

static int on_mkdir(const char *path, mode_t mode) { return nfs_mkdir2(as_caller(), path, mode & ALLPERMS); }
static int on_rmdir(const char *path) { return nfs_rmdir(as_caller(), path); }
static int on_unlink(const char *path) { return nfs_unlink(as_caller(), path); }
static int on_link(const char *from, const char *to) { return nfs_link(as_caller(), from, to); }
static int on_symlink(const char *target, const char *path) { return nfs_symlink(as_caller(), target, path); }
static int on_readlink(const char *path, char *out, size_t size) {
  return nfs_readlink(as_caller(), path, out, size);
}
static int on_statfs(const char *path, struct statvfs *out) { return nfs_statvfs(as_caller(), path, out); }

static const struct fuse_operations operations = {
    .access = on_access,
    .chmod = on_chmod,
    .chown = on_chown,
    .create = on_create,
    .fsync = on_fsync,
    .getattr = on_getattr,
    .link = on_link,
    .mkdir = on_mkdir,
    .open = on_open,
    .opendir = on_opendir,
    .read = on_read,
    .readdir = on_readdir,
    .readlink = on_readlink,
    .release = on_release,
    .rename = on_rename,
    .rmdir = on_rmdir,
    .statfs = on_statfs,
    .symlink = on_symlink,
    .truncate = on_truncate,
    .unlink = on_unlink,
    .utimens = on_utimens,
    .write = on_write,
};

int main(int argc, char **argv) {
  const char *access_mode = "rw";
  for (int flag; (flag = getopt(argc, argv, "fnsvo:")) != -1;)
    if (flag == 'o')
      for (char *option = strtok(optarg, ","); option; option = strtok(NULL, ","))
        if (strcmp(option, "ro") == 0) access_mode = "ro";

  char *colon = argc - optind == 2 ? strchr(argv[optind], ':') : NULL;
  if (!colon) {
    fputs("usage: mount.nfs SERVER:PATH FOLDER [-o OPTIONS]\n", stderr);
    return 1;
  }
  char *server = argv[optind], *path = colon + 1, *folder = argv[optind + 1];
  *colon = '\0';

  connection = nfs_init_context();
  nfs_set_dircache(connection, 0);
  nfs_set_timeout(connection, TIMEOUT_MS);
  nfs_umask(connection, 0);
  if (nfs_mount(connection, server, path) < 0) {
    fprintf(stderr, "mount.nfs: %s:%s: %s\n", server, path, nfs_get_error(connection));
    return MOUNT_FAILED;
  }

  char options[64];
  snprintf(options, sizeof options, "%s,allow_other,subtype=nfs", access_mode);
  /* -s: one thread, as all callers share one connection and its credentials. */
  char *arguments[] = {argv[0], "-s", "-o", options, folder};
  return fuse_main(5, arguments, &operations, NULL);
}
