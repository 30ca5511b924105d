// wslay's event layer checks what comes in, and answers pings and closes. It is not used to buffer or send messages,
// because it would reserve whatever length a frame announces, copy each message for each client, and let a close
// overtake replies.
#include "wire/websocket.h"

#include <protocol/binary.h>

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <wslay/wslay.h>

struct websocket {
    wslay_event_context_ptr events;
    output *out;
    uint64_t message_bytes;
    span *input;         ///< The input, which is set only during a read.
    buffer texts;        ///< Complete messages, end to end, then the start of the next.
    buffer sizes;        ///< A size_t for each whole message: wslay cannot be stopped after the first.
    size_t partial_size; ///< The bytes so far of the incomplete message.
    bool in_data_frame;
    bool muted;          ///< Whether wslay's output is discarded.
    uint16_t error_code; ///< The close code for an error that wslay does not report correctly, or 0.
};

// ---- Receiving

static bool has_message(const websocket *self) {
    return buffer_unread(&self->sizes).size > 0;
}

static void fail(websocket *self, uint16_t code) {
    if (!self->error_code) self->error_code = code;
    wslay_event_shutdown_read(self->events);
}

static ssize_t give_input(wslay_event_context_ptr events, uint8_t *bytes, size_t capacity, int flags, void *context) {
    (void)flags;
    websocket *self = context;
    if (self->input->size == 0 || has_message(self)) {
        wslay_event_set_error(events, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    const size_t size = capacity < self->input->size ? capacity : self->input->size;
    memcpy(bytes, self->input->bytes, size);
    span_skip(self->input, size);
    return (ssize_t)size;
}

static ssize_t take_output(wslay_event_context_ptr events, const uint8_t *bytes, size_t size, int flags,
                           void *context) {
    (void)events, (void)flags;
    websocket *self = context;
    if (!self->muted) output_copy(self->out, (span){(const char *)bytes, size});
    return (ssize_t)size;
}

static void on_frame(wslay_event_context_ptr events, const struct wslay_event_on_frame_recv_start_arg *frame,
                     void *context) {
    (void)events;
    websocket *self = context;
    self->in_data_frame = !wslay_is_ctrl_frame(frame->opcode);
    if (frame->opcode == WSLAY_CONNECTION_CLOSE && frame->payload_length == 1) fail(self, WSLAY_CODE_PROTOCOL_ERROR);
    if (self->in_data_frame && frame->payload_length > self->message_bytes - self->partial_size) {
        fail(self, WSLAY_CODE_MESSAGE_TOO_BIG);
    }
}

static void on_payload(wslay_event_context_ptr events, const struct wslay_event_on_frame_recv_chunk_arg *piece,
                       void *context) {
    (void)events;
    websocket *self = context;
    if (!self->in_data_frame || self->error_code) return;
    if (!buffer_append(&self->texts, piece->data, piece->data_length)) fail(self, WSLAY_CODE_INTERNAL_SERVER_ERROR);
    self->partial_size += piece->data_length;
}

static void on_message(wslay_event_context_ptr events, const struct wslay_event_on_msg_recv_arg *message,
                       void *context) {
    websocket *self = context;
    // The pong goes out now, since wslay throws away those that are still queued when a close comes.
    if (message->opcode == WSLAY_PING) wslay_event_send(events);
    // A binary message is a command too, since some clients send nothing else by default.
    if (wslay_is_ctrl_frame(message->opcode) || self->error_code) return;
    if (!buffer_append(&self->sizes, &self->partial_size, sizeof(size_t))) fail(self, WSLAY_CODE_INTERNAL_SERVER_ERROR);
    self->partial_size = 0;
}

websocket *websocket_create(const wire_config *config, output *out) {
    static const struct wslay_event_callbacks callbacks = {
        .recv_callback = give_input,
        .send_callback = take_output,
        .on_frame_recv_start_callback = on_frame,
        .on_frame_recv_chunk_callback = on_payload,
        .on_msg_recv_callback = on_message,
    };
    websocket *self = malloc(sizeof *self);
    if (!self) return NULL;
    *self = (websocket){.out = out, .message_bytes = config->message_bytes};
    if (wslay_event_context_server_init(&self->events, &callbacks, self) != 0) {
        free(self);
        return NULL;
    }
    wslay_event_config_set_no_buffering(self->events, 1);
    // Without buffering, wslay would not add up the sizes of fragments.
    wslay_event_config_set_max_recv_msg_length(self->events, UINT64_MAX);
    return self;
}

void websocket_destroy(websocket *self) {
    wslay_event_context_free(self->events);
    buffer_free(&self->texts);
    buffer_free(&self->sizes);
    free(self);
}

static void receive(websocket *self, span *input) {
    buffer_trim(&self->texts);
    buffer_trim(&self->sizes);
    self->input = input;
    const int status = wslay_event_recv(self->events);
    self->input = NULL;
    // For a malformed frame header, wslay would close with no code at all.
    if (status != 0)
        fail(self, status == WSLAY_ERR_NOMEM ? WSLAY_CODE_INTERNAL_SERVER_ERROR : WSLAY_CODE_PROTOCOL_ERROR);
}

static input_event next_message(websocket *self) {
    size_t size = 0;
    memcpy(&size, buffer_unread(&self->sizes).bytes, sizeof size);
    const char *text = buffer_unread(&self->texts).bytes;
    buffer_skip(&self->sizes, sizeof size);
    buffer_skip(&self->texts, size);
    return (input_event){.kind = INPUT_COMMAND, .text = {.bytes = text, .size = size}};
}

input_event websocket_read(websocket *self, span *input, bool ended) {
    if (!has_message(self)) receive(self, input);
    if (has_message(self)) return next_message(self);
    if (!wslay_event_want_read(self->events)) return INPUT_EVENT(END);
    if (input->size > 0) return INPUT_EVENT(NOTHING);
    return ended ? INPUT_EVENT(END) : INPUT_EVENT(NEEDS_MORE);
}

size_t websocket_unfinished(const websocket *self) {
    return self->partial_size;
}

// ---- Sending

typedef struct frame_header {
    uint8_t size;
    char bytes[10];
} frame_header;

// wslay sends a frame as a header and then a payload. This keeps the header and skips the payload, which is sent later
// without a copy.
static ssize_t keep_header(const uint8_t *bytes, size_t size, int flags, void *context) {
    (void)flags;
    frame_header *header = context;
    if (header->size == 0 && size <= sizeof header->bytes) {
        memcpy(header->bytes, bytes, size);
        header->size = (uint8_t)size;
    }
    return (ssize_t)size;
}

/// @return A header that the caller frees, or NULL if memory ran out.
static frame_header *make_header(uint8_t opcode, span payload) {
    static const struct wslay_frame_callbacks callbacks = {.send_callback = keep_header};
    frame_header *header = calloc(1, sizeof *header);
    wslay_frame_context_ptr frames = NULL;
    if (!header || wslay_frame_context_init(&frames, &callbacks, header) != 0) {
        free(header);
        return NULL;
    }
    wslay_frame_send(frames, &(struct wslay_frame_iocb){.fin = 1,
                                                        .opcode = opcode,
                                                        .payload_length = payload.size,
                                                        .data = (const uint8_t *)payload.bytes,
                                                        .data_length = payload.size});
    wslay_frame_context_free(frames);
    return header;
}

// A server's frames are not masked, so all the subscribers to a message can be sent the very same bytes.
void websocket_write(websocket *self, proto_message *message) {
    span payload = {0};
    payload.bytes = proto_message_text(message, &payload.size);
    const bool binary = (uint8_t)payload.bytes[0] == ORR_BINARY_MARK;
    if (binary) span_skip(&payload, ORR_BINARY_PREFIX_SIZE); // A frame has its own type and length.
    void **cache = proto_message_cache(message);
    if (!*cache) *cache = make_header(binary ? WSLAY_BINARY_FRAME : WSLAY_TEXT_FRAME, payload);

    const frame_header *header = *cache;
    if (header) {
        output_share(self->out, (span){header->bytes, header->size}, NULL);
    } else {
        self->out->failed = true;
    }
    output_share(self->out, payload, message);
}

// A reason may have 123 bytes at most (RFC 6455, section 5.5).
static span close_reason(uint16_t code) {
    switch (code) {
    case WSLAY_CODE_GOING_AWAY: return SPAN_OF("the server is stopping");
    case WSLAY_CODE_INVALID_FRAME_PAYLOAD_DATA: return SPAN_OF("a text message or a close reason is not UTF-8");
    case WSLAY_CODE_POLICY_VIOLATION: return SPAN_OF("the client went past a limit; the closing event says which");
    case WSLAY_CODE_MESSAGE_TOO_BIG: return SPAN_OF("a message is longer than --max-message-bytes; split it");
    case WSLAY_CODE_INTERNAL_SERVER_ERROR: return SPAN_OF("the server has no memory for the message");
    default: return SPAN_OF("a frame breaks RFC 6455");
    }
}

static void send_close(websocket *self, uint16_t code) {
    const span reason = close_reason(code);
    char bytes[125] = {(char)(code >> 8), (char)code};
    assert(sizeof code + reason.size <= sizeof bytes);
    memcpy(bytes + sizeof code, reason.bytes, reason.size);
    const span payload = {bytes, sizeof code + reason.size};
    frame_header *header = make_header(WSLAY_CONNECTION_CLOSE, payload);
    if (!header) return;
    output_copy(self->out, (span){header->bytes, header->size});
    output_copy(self->out, payload);
    free(header);
}

// For an error that it detects, wslay queues a close with no reason, and reveals the code only once that has been sent.
static void send_queued_close(websocket *self) {
    const bool is_echo = wslay_event_get_close_received(self->events);
    self->muted = !is_echo;
    wslay_event_send(self->events);
    if (!is_echo && wslay_event_get_close_sent(self->events)) {
        send_close(self, wslay_event_get_status_code_sent(self->events));
    }
}

void websocket_finish(websocket *self, finish_reason reason) {
    if (reason == FINISH_STOPPING) {
        send_close(self, WSLAY_CODE_GOING_AWAY);
    } else if (reason == FINISH_DROPPED) {
        send_close(self, WSLAY_CODE_POLICY_VIOLATION);
    } else if (self->error_code) {
        send_close(self, self->error_code);
    } else {
        send_queued_close(self);
    }
}
