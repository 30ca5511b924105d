// The least that any server must do: wake 60 times a second, and write some bytes to each client. It starts once every
// client has sent a byte, and ends when one leaves.
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>

enum { RATE = 60, CLIENTS_MAX = 10000, BYTES_MAX = 1 << 20, NS_PER_SECOND = 1000000000 };

static int listen_on_loopback(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, SOMAXCONN) != 0) return -1;
    if (getsockname(listener, (struct sockaddr *)&address, &size) != 0) return -1;
    printf("listening on http://127.0.0.1:%d\n", ntohs(address.sin_port));
    fflush(stdout);
    return listener;
}

static bool accept_all(int listener, int *clients, long count) {
    for (long i = 0; i < count; i++) {
        const int on = 1;
        char greeting;
        clients[i] = accept(listener, NULL, NULL);
        if (setsockopt(clients[i], IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0) return false;
        if (recv(clients[i], &greeting, 1, 0) != 1) return false;
    }
    return true;
}

static void write_at_each_tick(const int *clients, long count, long size) {
    static const char message[BYTES_MAX];
    struct timespec start;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int64_t tick = 1;; tick++) {
        const int64_t due_ns = start.tv_nsec + tick * NS_PER_SECOND / RATE;
        const struct timespec due = {start.tv_sec + due_ns / NS_PER_SECOND, due_ns % NS_PER_SECOND};
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
        for (long i = 0; i < count; i++) {
            if (send(clients[i], message, (size_t)size, MSG_NOSIGNAL) != size) return;
        }
    }
}

int main(int argc, char **argv) {
    static int clients[CLIENTS_MAX];
    const long count = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
    const long size = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (count < 1 || count > CLIENTS_MAX || size < 1 || size > BYTES_MAX) {
        fprintf(stderr, "Usage: orrery_bare CLIENTS BYTES, from 1 to %d and from 1 to %d\n", CLIENTS_MAX, BYTES_MAX);
        return 2;
    }
    const int listener = listen_on_loopback();
    if (listener < 0 || !accept_all(listener, clients, count)) {
        perror("orrery_bare");
        return 1;
    }
    write_at_each_tick(clients, count, size);
    return 0;
}
