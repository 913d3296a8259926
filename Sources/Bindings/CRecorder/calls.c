#ifdef __linux__
#include "../../Libraries/CHangarSystem/Linux/call_table.h"
#include "CRecorder.h"

HangarRecorderCall hangar_recorder_call(long number) {
    static const HangarRecorderWait waits[HangarWaitOther + 1] = {
        [HangarWaitLock] = HangarRecorderWaitLock,
        [HangarWaitFile] = HangarRecorderWaitFile,
        [HangarWaitNetworkOrIPC] = HangarRecorderWaitNetwork,
        [HangarWaitSleep] = HangarRecorderWaitSleep,
    };
    static const HangarRecorderSubject subjects[] = {
        [Descriptor] = HangarRecorderSubjectDescriptor, [Address] = HangarRecorderSubjectDescriptor,
        [Path] = HangarRecorderSubjectPath,             [PathAt] = HangarRecorderSubjectPathAt,
        [PollList] = HangarRecorderSubjectPollList,
    };
    for (size_t index = 0; index < sizeof calls / sizeof *calls; index++) {
        if (calls[index].number == number) {
            return (HangarRecorderCall){calls[index].name, waits[calls[index].wait], subjects[calls[index].subject]};
        }
    }
    return (HangarRecorderCall){0};
}
#endif
