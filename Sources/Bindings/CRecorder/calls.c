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
        [Descriptor] = HangarRecorderSubjectDescriptor,
        [Address] = HangarRecorderSubjectDescriptor,
        [Path] = HangarRecorderSubjectPath,
        [PathAt] = HangarRecorderSubjectPathAt,
        [PollList] = HangarRecorderSubjectPollList,
    };
    const KnownCall *call = findCall(number);
    if (!call) {
        return (HangarRecorderCall){0};
    }
    return (HangarRecorderCall){call->name, waits[call->wait], subjects[call->subject]};
}
#endif
