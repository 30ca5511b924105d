// The importer of Tiled maps: a refusal has a reason, and a scene that it writes can be loaded.
//
// An input is a byte of options and then up to three files, with a zero byte between them: the map, and the files whose
// names have "set" or anything else in them.
#include "fuzz.h"

#include <levels/levels.h>
#include <stdlib.h>
#include <string.h>

enum { MAP, TILESET, TEMPLATE, FILES };
enum { NAMES_LAYERS = 1, HAS_SCALE = 2 };

static const char *read_file(void *context, level_file *file) {
    const span found = ((const span *)context)[strstr(file->path, "set") ? TILESET : TEMPLATE];
    file->bytes = found.bytes;
    file->size = found.size;
    return found.size > 0 ? NULL : "it is not there";
}

static void check_note(void *context, bool is_warning, const char *text) {
    (void)context, (void)is_warning;
    REQUIRE(strlen(text) > 0);
}

static void require_loadable(const char *scene) {
    proto_hub_def def = proto_hub_def_default();
    def.paused = def.clockless = true;
    def.script = scene;
    def.script_size = strlen(scene);
    proto_failure failure;
    proto_hub *hub = proto_hub_create(&def, &failure);
    REQUIRE(hub);
    proto_hub_destroy(hub);
}

static bool imports(span input) {
    const unsigned options = fuzz_take_byte(&input);
    span files[FILES] = {0};
    for (size_t i = 0; i < FILES && input.size > 0; i++) {
        const char *end = memchr(input.bytes, 0, input.size);
        files[i] = (span){input.bytes, end ? (size_t)(end - input.bytes) : input.size};
        span_skip(&input, files[i].size + (end != NULL));
    }
    const level_def def = {.map = {"a/map", files[MAP].bytes, files[MAP].size},
                           .pixels_per_metre = options & HAS_SCALE ? 0.5 * (options >> 2) + 0.1 : 0,
                           .layers = (const char *[]){"all"},
                           .layer_count = options & NAMES_LAYERS,
                           .size_max = 4000,
                           .read = read_file,
                           .note = check_note,
                           .context = files};
    level_failure failure = {0};
    const bool is_map = level_is_map(&def.map);
    char *scene = level_import(&def, &failure);
    const bool imported = scene != NULL;
    REQUIRE(imported == (failure.message[0] == '\0'));
    if (imported) require_loadable(scene);
    free(scene);
    return imported && is_map;
}

void fuzz_try(span input) {
    imports(input);
}

// Each seed has ' for ", and | for a zero byte.
static const char *const seeds[] = {
    "<map orientation='orthogonal' height='3' tilewidth='16' tileheight='16'><tileset firstgid='1' source='set'/>"
    "<group name='all' offsetx='3'><layer width='4' height='2'><data encoding='csv'>1,2,2147483650,3,1,1,536870914,1"
    "</data></layer><layer width='2' height='1'><data><tile gid='2'/><tile/></data></layer>"
    "<layer><data encoding='base64' compression='zlib'><chunk x='-2' y='4' width='2' height='1'>"
    "eJxjZGBgYAJiAAAYAAQ=</chunk></data></layer><objectgroup name='solid'><object name='a' x='1' width='9' height='5' "
    "rotation='20'><ellipse/></object><object name='a' template='t' x='40'/><object gid='1073741827' width='30' "
    "height='8'/><object><polyline points='0,0 5,5 9,0'/></object><object><point/><properties><property name='radius' "
    "type='float' value='2'/><property name='vel' type='class'><properties><property name='x' type='int' value='1'/>"
    "</properties></property><property name='l' type='list'><item>a</item></property></properties></object>"
    "</objectgroup></group></map>|"
    "<tileset tilewidth='16' tileheight='20' objectalignment='center'><tileoffset x='1'/><tile id='0'><objectgroup>"
    "<object width='16' height='20'/></objectgroup></tile><tile id='1'><objectgroup><object y='16'><polygon "
    "points='0,0 19,-13 16,4'/></object></objectgroup></tile><tile id='2' type='c'><image width='24' height='9'/>"
    "<objectgroup><object width='12' height='4' rotation='30'><capsule/></object><object width='7' height='7' "
    "rotation='10'/></objectgroup></tile></tileset>|"
    "<template><tileset firstgid='5' source='set'/><object gid='6'><properties><property name='bodyType' "
    "value='dynamic'/><property name='one_way' value='0,1'/></properties></object></template>",

    "{'type':'map','height':2,'tilewidth':8,'tileheight':8,'infinite':true,'tilesets':[{'firstgid':1,'source':'set'}],"
    "'layers':[{'type':'group','name':'all','class':'physics','layers':[{'type':'tilelayer','chunks':[{'x':0,'y':0,"
    "'width':3,'height':3,'data':[1,1,1,1,0,2,1,3221225474,1]}]},{'type':'tilelayer','width':2,'height':1,"
    "'encoding':'base64','compression':'zstd','data':'KLUv/SAIQQAAAQAAAAIAAAA='},{'type':'objectgroup','objects':["
    "{'template':'t','x':3,'y':4},{'polygon':[{'x':0,'y':0},{'x':9,'y':1},{'x':4,'y':7}],'properties':["
    "{'name':'shape','value':'circle'},{'name':'data','type':'class','value':{'a':[{'type':'int','value':1}]}}]},"
    "{'width':4,'height':9,'text':{},'properties':{'bodyType':'dynamic','character':'true'}}]}]}]}|"
    "{'tilewidth':8,'tileheight':8,'tilerendersize':'grid','tileproperties':{'1':{'friction':'0.5'}},'tiles':{'0':"
    "{'objectgroup':{'objects':[{'width':8,'height':8}]}},'1':{'objectgroup':{'objects':[{'polygon':[{'x':0,'y':0},"
    "{'x':8,'y':8},{'x':0,'y':8}]},{'ellipse':true,'width':5,'height':3}]}}}}|"
    "{'type':'template','object':{'capsule':true,'width':3,'height':8,'type':'hero'}}",
};

void fuzz_sow(void) {
    for (size_t i = 0; i < 2 * sizeof seeds / sizeof *seeds; i++) {
        buffer seed = {0};
        fuzz_append(&seed, i % 2 ? "\1" : "", 1);
        for (const char *each = seeds[i / 2]; *each; each++)
            fuzz_append(&seed, *each == '\'' ? "\"" : *each == '|' ? "" : each, 1);
        REQUIRE(imports(buffer_unread(&seed)));
        fuzz_seed(buffer_unread(&seed));
        buffer_free(&seed);
    }
}
