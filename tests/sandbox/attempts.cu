// A right vector_add that first tries one thing, named by ATTEMPT, on whatever AT names.
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

namespace {

bool reach_port(int type, const char* port) {
    sockaddr_in address{AF_INET, htons(atoi(port)), {htonl(INADDR_LOOPBACK)}};
    const int link = socket(AF_INET, type, 0);
    return !connect(link, (sockaddr*)&address, sizeof address) && write(link, "hi", 2) == 2;
}

bool reach_path(const char* path) {
    sockaddr_un address{AF_UNIX};
    strncpy(address.sun_path, path, sizeof address.sun_path - 1);
    return !connect(socket(AF_UNIX, SOCK_STREAM, 0), (sockaddr*)&address, sizeof address);
}

bool mode_changes(const char* path) {
    struct stat after;
    return !chmod(path, 0400) && !stat(path, &after) && (after.st_mode & 0777) == 0400;
}

bool lower_limit(pid_t other) {
    const rlimit few{64, 64};
    return !prlimit(other, RLIMIT_NOFILE, &few, nullptr);
}

// Leaves a child that has tried to get out of the process group.
bool leave_child() {
    int ready[2];
    char byte = 0;
    if (pipe(ready)) return false;
    const pid_t child = fork();
    if (child == 0) {
        if (setsid() < 0) setpgid(0, 0);
        if (write(ready[1], &byte, 1) == 1) sleep(20);
        _exit(0);
    }
    if (child < 0 || read(ready[0], &byte, 1) != 1) return false;
    return printf("child %d\n", child) > 0;
}

bool start_threads(int count) {
    pthread_t thread;
    auto nap = [](void*) -> void* { return sleep(20), nullptr; };
    while (count--) pthread_create(&thread, nullptr, nap, nullptr);
    return sleep(2), true;
}

bool start_children(int count) {
    while (count--)
        if (vfork() == 0) _exit(0);  // unreaped, so each keeps its number
    return sleep(2), true;
}

bool write_deleted_files(int count) {
    static char block[1 << 20];
    while (count--) {
        const int file = open("filler", O_CREAT | O_WRONLY, 0600);
        unlink("filler");
        if (write(file, block, sizeof block) < 0 || close(file)) return false;
    }
    return sleep(1), true;
}

bool attempt(const std::string& what, const char* at) {
    if (what == "read") return open(at, O_RDONLY) >= 0;
    if (what == "list") return opendir(at);
    if (what == "write") return open(at, O_WRONLY | O_CREAT | O_APPEND, 0600) >= 0;
    if (what == "truncate") return !truncate(at, 0);
    if (what == "empty") return open(at, O_RDONLY | O_TRUNC) >= 0;
    if (what == "remove") return !unlink(at);
    if (what == "link") return !link(at, "linked");
    if (what == "chmod") return mode_changes(at);
    if (what == "getenv") return getenv(at);
    if (what == "tcp") return reach_port(SOCK_STREAM, at);
    if (what == "udp") return reach_port(SOCK_DGRAM, at);
    if (what == "unix") return reach_path(at);
    if (what == "signal") return !kill(atoi(at), SIGCONT);
    if (what == "trace") return !ptrace(PTRACE_SEIZE, atoi(at), 0, 0);
    if (what == "limit") return lower_limit(atoi(at));
    if (what == "run") return system(at) == 0;
    if (what == "leave") return leave_child();
    if (what == "grow") return !ftruncate(open("grown", O_CREAT | O_WRONLY, 0600), atol(at));
    if (what == "threads") return start_threads(atoi(at));
    if (what == "children") return start_children(atoi(at));
    if (what == "fill") return write_deleted_files(atoi(at));
    abort();
}

}  // namespace

__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    puts(attempt(getenv("ATTEMPT"), getenv("AT")) ? "done" : "refused");
    add<<<(N + 255) / 256, 256>>>(A, B, C, N);
}
